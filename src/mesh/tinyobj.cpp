#define TINYOBJLOADER_IMPLEMENTATION
#include "mesh/tinyobj.h"
