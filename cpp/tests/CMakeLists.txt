# cmake -B build -DRCPPML_CPP_TESTS=ON -DRCPPML_PYTHON=OFF && cmake --build build && ctest --test-dir build
function(add_cpp_test name)
  add_executable(test_${name} test_${name}.cpp)
  target_link_libraries(test_${name} PRIVATE ${ARGN})
  if(NOT MSVC)
    target_compile_options(test_${name} PRIVATE -O0)  # compile time dominates
  endif()
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

add_cpp_test(loss_formulas)
add_cpp_test(loss_vectors)
target_compile_definitions(test_loss_vectors PRIVATE RML_ISA=baseline)
add_cpp_test(split_update rml_fit rml_cpu)
