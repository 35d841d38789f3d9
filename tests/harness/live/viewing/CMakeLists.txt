if(AFIELD_FRONTEND)
  afield_test(viewing SOURCES render_test.cc window_test.cc
    LIBRARIES afield_test_games afield::frontend afield_test_program)
else()
  afield_test(viewing SOURCES no_frontend_test.cc LIBRARIES afield_test_program)
endif()
