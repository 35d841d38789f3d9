afield_layer(core)
target_link_libraries(afield_core PUBLIC absl::status absl::statusor PRIVATE absl::strings)
# A fused multiply-add rounds differently from a multiply and an add, so users' games need this too.
target_compile_options(afield_core PUBLIC -ffp-contract=off)
