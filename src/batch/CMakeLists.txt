add_layer(batch PUBLIC matprev_jobs)
