// Assertions that report each failure and continue.
#pragma once

#include <cmath>
#include <cstdio>
#include <sstream>
#include <string>

namespace rml::testing {

inline int check_count = 0, failure_count = 0;
inline std::string context;  // printed with each failure

template <class... Values>
void set_context(const Values&... values) {
  std::ostringstream stream;
  ((stream << values << ' '), ...);
  context = stream.str();
}

inline void check(const char* name, bool condition) {
  ++check_count;
  if (condition) return;
  ++failure_count;
  std::printf("FAILED %s: %s\n", name, context.c_str());
}

// The tolerance is relative to |expected| + scale.
inline void check_close(const char* name, double actual, double expected, double tolerance,
                        double scale = 0) {
  const bool is_close =
      actual == expected || std::abs(actual - expected) <= tolerance * (std::abs(expected) + scale);
  check(name, is_close);
  if (!is_close) std::printf("  actual %.17g, expected %.17g\n", actual, expected);
}

inline int report_results() {
  std::printf("%d checks, %d failures\n", check_count, failure_count);
  return failure_count > 0 || check_count == 0;
}

}  // namespace rml::testing
