foreach(script IN ITEMS apart layers tidy)
  add_test(NAME Ci.${script} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.sh")
  set_tests_properties(Ci.${script} PROPERTIES
    LABELS ci ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER}" SKIP_RETURN_CODE 77)
endforeach()
