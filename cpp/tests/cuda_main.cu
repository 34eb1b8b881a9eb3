// Usage: cuda_tests [STRIDE | large]. A stride runs one comparison in STRIDE. `large` runs only the test
// with more than 2^31 non-zeros, which needs 20 GB of host memory and 45 GB of device memory.
#include "cuda/runtime/devices.hpp"
#include "tests/cuda_support.cuh"

int main(int argument_count, char** arguments) {
  using namespace rml::cuda_tests;
  constexpr int kSkipped = 77;
  if (rml::cuda::get_device_count() == 0) {
    std::puts("skipped: there is no CUDA device");
    return kSkipped;
  }
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  Suite suite;
  const std::string argument = argument_count > 1 ? arguments[1] : "1";
  if (argument == "large") {
    test_large_matrix(suite);
  } else {
    suite.case_stride = std::max(std::stoi(argument), 1);
    for (const auto test : {test_arrays, test_quadratics, test_passes, test_device_input, test_errors}) {
      try {
        test(suite);
      } catch (const std::exception& error) {
        suite.check("exceptions", error.what(), false);
      }
    }
  }
  return suite.print_summary() > 0;
}
