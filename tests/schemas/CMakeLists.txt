add_test(NAME Schemas.ajv
  COMMAND sh -c [[
    test -d node_modules || { echo "Run npm ci in tests/schemas first."; exit 77; }
    exec node schemas_test.js]]
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(Schemas.ajv PROPERTIES LABELS schemas SKIP_RETURN_CODE 77)
