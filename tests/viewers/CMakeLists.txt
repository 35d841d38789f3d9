foreach(name foxglove report)
  add_test(NAME Viewers.${name}
    COMMAND sh -c [[
      test -d node_modules || { echo "Run npm ci in tests/viewers first."; exit 77; }
      AFIELD="$1" exec node "$0"]] ${name}_test.js $<TARGET_FILE:afield>
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(Viewers.${name} PROPERTIES LABELS viewers SKIP_RETURN_CODE 77)
endforeach()
