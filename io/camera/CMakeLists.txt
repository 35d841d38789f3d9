target_sources(afield_io PRIVATE
  camera_driver.cc
  camera_settings.cc
  capture.cc
  frame_shelf.cc
  recorded_camera.cc
  tag_detector.cc
  tag_pose.cc
)
# By name, having no CMake package that is the same in Debian and Ubuntu.
target_link_libraries(afield_io PRIVATE apriltag)
