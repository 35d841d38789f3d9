if(AFIELD_FRONTEND)
  afield_test(frontend
    SOURCES controls_test.cc display_test.cc models_test.cc pixels_test.cc
    LIBRARIES afield::frontend afield::shooter afield::city ${AFIELD_GRAPHICS_LIBRARIES})
  target_include_directories(frontend_test SYSTEM PRIVATE ${AFIELD_GRAPHICS_INCLUDE_DIRS})
endif()
