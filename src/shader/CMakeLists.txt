add_layer(shader PUBLIC matprev_base matprev_contract)
