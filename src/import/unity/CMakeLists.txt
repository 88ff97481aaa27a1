add_host_sources(.)

foreach(name hdrp_lit legacy simple_lit standard universal_lit unlit)
  embed_text(matprev_host ${CMAKE_CURRENT_SOURCE_DIR}/shaders/${name}.shader stock_${name})
endforeach()
embed_text(matprev_host ${CMAKE_CURRENT_SOURCE_DIR}/shaders/graph_functions.hlsl graph_functions)
embed_text(matprev_host ${CMAKE_CURRENT_SOURCE_DIR}/shaders/graph_nodes.txt graph_nodes)
