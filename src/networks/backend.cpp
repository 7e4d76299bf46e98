#include "networks/backend.h"
