# Writes the C++ file `output`, with one hash of `versions` and the content of `sources`.
set(hashes ${versions})
foreach(source ${sources})
  file(SHA256 ${source} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash "${hashes}")
file(WRITE ${output} "namespace matprev { const char* renderer_version() { return \"${hash}\"; } }\n")
