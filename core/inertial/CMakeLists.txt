target_sources(afield_core PRIVATE
  accelerometer.cc arc_fit.cc field_survey.cc gyroscope.cc inertial_errors.cc jump_detector.cc
  magnetometer.cc orientation_filter.cc rest_detector.cc)
