#include "datasets/sample.h"
