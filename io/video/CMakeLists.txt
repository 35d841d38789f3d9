target_sources(afield_io PRIVATE ffmpeg_process.cc film_writer.cc jpeg.cc lens.cc video_file.cc)
# By name, having no CMake package that is the same in Debian and Ubuntu.
target_link_libraries(afield_io PRIVATE turbojpeg)
