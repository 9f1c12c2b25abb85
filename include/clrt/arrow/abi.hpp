#pragma once

#include <cstdint>

#include "clrt/arrow/abi.h"
