target_sources(afield_harness PRIVATE cave_node.cc node_loop.cc swap_barrier.cc swap_messages.cc)
