add_layer(look PUBLIC matprev_render)
