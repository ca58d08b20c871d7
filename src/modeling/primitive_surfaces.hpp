#pragma once

#include "scene/node.hpp"

namespace kerf::modeling {

/// The boundary of a bounded primitive, or of a mesh that has an inside. The facets of a curved surface have their
/// corners on it, and are within `sagitta` of it.
Triangles surface_of_primitive(const Node::Shape& shape, double sagitta);

}  // namespace kerf::modeling
