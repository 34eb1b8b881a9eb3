#!/usr/bin/env bash
# Builds, tests and times the CUDA back end. Needs a GPU, the CUDA toolkit, CMake, and CuPy in the active
# Python environment. Arguments go to pip, for example --ignore-requires-python.
set -euo pipefail
cd "$(dirname "$0")/.."

export CMAKE_ARGS=-DRCPPML_CPP_TESTS=ON RCPPML_BUILD_DIR="$PWD/build/gpu"
pip install -e ".[test]" "$@"
python -c "import rcppml_py as rml; assert rml.gpu_available(), 'no usable GPU'; print(rml.gpu_info())"

cuda_tests="$RCPPML_BUILD_DIR/cpp/cuda/cuda_tests"
"$cuda_tests"
"$cuda_tests" large
compute-sanitizer --error-exitcode 1 "$cuda_tests" 23
compute-sanitizer --error-exitcode 1 --tool racecheck "$cuda_tests" 97
pytest -n0 tests/backends
python benchmarks/gpu.py --cpu
