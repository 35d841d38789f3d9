add_test(NAME Manual.GuidesHold COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/guides_test.sh"
  "${PROJECT_BINARY_DIR}")
add_test(NAME Manual.LinksLeadSomewhere
  COMMAND /usr/bin/python3 -B -m pytest -q -p no:cacheprovider
    "${CMAKE_CURRENT_SOURCE_DIR}/test_links.py")
set_tests_properties(Manual.GuidesHold Manual.LinksLeadSomewhere PROPERTIES LABELS manual)
