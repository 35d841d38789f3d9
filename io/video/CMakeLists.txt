target_sources(afield_io PRIVATE ffmpeg_process.cc)
