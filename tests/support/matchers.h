// The public matchers and printers, for tests that do not link afield::testing.
#pragma once

#include "harness/testing/include/afield/testing/matchers.h"
