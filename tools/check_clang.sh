#!/usr/bin/env bash
# Type-checks the CPU sources as macOS compiles them: with clang, libc++, and int64_t as long long.
# Usage: [CLANG=clang++-19] tools/check_clang.sh [compiler flags, such as -mavx2 -mfma]
set -euo pipefail
cd "$(dirname "$0")/../cpp"

unit_directory=$(mktemp -d)
trap 'rm -r "$unit_directory"' EXIT

# Parsing Eigen and pybind11 dominates the time, so the sources are combined into three translation units.
write_includes() { find "$@" | sort | sed 's/.*/#include "&"/'; }
write_includes bindings -name '*.cpp' > "$unit_directory/bindings.cpp"
write_includes * -name '*.cpp' -not -name kernels.cpp -not -path 'bindings/*' -not -path 'cuda/*' \
  -not -path 'tests/*' -not -path 'third_party/*' > "$unit_directory/libraries.cpp"
{ echo '#define RML_ISA baseline'; write_includes * -name kernels.cpp; } > "$unit_directory/per_instruction_set.cpp"

flags=(-std=c++20 -stdlib=libc++ -fsyntax-only -Wall -Wextra -Werror -DRML_VERSION='"0"' -I. "$@")
for directory in third_party/{eigen,xsimd} $(python -m pybind11 --includes); do
  flags+=(-isystem "${directory#-I}")
done
if [[ $(uname -m) == x86_64 ]]; then flags+=(-DRML_X86); fi
if [[ $(uname -sm) == "Linux x86_64" ]]; then
  # Replaces glibc's definitions, in which int64_t is long and so the same type as ptrdiff_t and Eigen::Index.
  cat > "$unit_directory/integer_types.hpp" <<'END'
#define _BITS_STDINT_INTN_H
#define _BITS_STDINT_UINTN_H
using int8_t = signed char;
using int16_t = short;
using int32_t = int;
using int64_t = long long;
using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned;
using uint64_t = unsigned long long;
END
  flags+=(-include "$unit_directory/integer_types.hpp")
fi
printf '%s\0' "$unit_directory"/*.cpp | xargs -0 -n1 -P3 "${CLANG:-clang++}" "${flags[@]}"
