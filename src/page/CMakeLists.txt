add_host_sources(.)
embed_text(matprev_host ${CMAKE_CURRENT_SOURCE_DIR}/style.css shared_style)
embed_text(matprev_host ${CMAKE_CURRENT_SOURCE_DIR}/widgets.js shared_widgets)
