target_sources(afield_io PRIVATE ffmpeg_process.cc film_writer.cc video_file.cc)
