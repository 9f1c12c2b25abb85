// The path that this header had in release 0.1.
#pragma once

#include "clrt/aggregate/group_by.hpp"
