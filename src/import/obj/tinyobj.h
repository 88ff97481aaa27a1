#pragma once

// Surveys and scans lie so far from the origin that floats would round their detail away. Few
// distributions ship the library built for doubles, so tinyobj.cpp compiles it from its header.
#define TINYOBJLOADER_USE_DOUBLE
#include <tiny_obj_loader.h>
