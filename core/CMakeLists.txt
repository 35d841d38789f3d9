afield_layer(core)
target_link_libraries(afield_core PUBLIC absl::status absl::statusor PRIVATE absl::strings)
# A fused multiply-add rounds differently from a multiply and an add, so users' games need this too.
target_compile_options(afield_core PUBLIC -ffp-contract=off)

# GCC 12's vectoriser fuses them all the same, wherever the target has the instruction. It is turned
# off for users' code, whose target is not known here, and for ours unless ours has none.
set(no_vectoriser "$<$<CXX_COMPILER_ID:GNU>:-fno-tree-vectorize>")
set(CMAKE_TRY_COMPILE_CONFIGURATION "${CMAKE_BUILD_TYPE}")
try_compile(target_cannot_fuse
  SOURCE_FROM_CONTENT fused.cc "#ifndef __FP_FAST_FMA\nint main() {}\n#endif\n" NO_CACHE)
if(PROJECT_IS_TOP_LEVEL AND CMAKE_BUILD_TYPE AND target_cannot_fuse)
  target_compile_options(afield_core INTERFACE "$<INSTALL_INTERFACE:${no_vectoriser}>")
else()
  target_compile_options(afield_core PUBLIC "${no_vectoriser}")
endif()
