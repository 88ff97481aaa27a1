add_host_sources(.)
embed_text(matprev_host ${CMAKE_CURRENT_SOURCE_DIR}/compare.html compare_page)
