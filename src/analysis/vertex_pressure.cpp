#include "analysis/vertex_pressure.h"
