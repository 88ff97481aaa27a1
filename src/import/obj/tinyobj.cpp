#define TINYOBJLOADER_IMPLEMENTATION
#include "import/obj/tinyobj.h"
