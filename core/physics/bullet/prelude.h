// Comes before Bullet's source and headers, which are only ever included inside afield::bullet.
//
// The namespace keeps our copy apart from any Bullet that a host program links. It also makes
// Bullet's calls of sin, pow and the rest find the functions below instead of libm's, whose results
// differ between CPUs. A file that includes Bullet in any other way fails to link.
#pragma once

// Every system header that Bullet asks for, so that none is first opened inside the namespace.
// NOLINTBEGIN(modernize-deprecated-headers): Bullet uses their global names.
#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <memory.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
// NOLINTEND(modernize-deprecated-headers)

#include <algorithm>
#include <cmath>
#include <limits>
#include <new>
#include <string>
#include <vector>

// A GPS walk goes tens of kilometres, where a float's steps are millimetres.
#define BT_USE_DOUBLE_PRECISION

// Bullet's only symbols with C linkage, which a namespace does not rename.
#define btBulletMathProbe afield_bullet_math_probe
#define btBulletCollisionProbe afield_bullet_collision_probe

namespace afield {
inline namespace bullet {

double sin(double radians);
double cos(double radians);
double tan(double radians);
double asin(double x);
double acos(double x);
double atan(double x);
double atan2(double y, double x);
double exp(double x);
double log(double x);
double pow(double base, double exponent);

// Bullet never checks for null, so these throw std::bad_alloc as the rest of the core does.
void* malloc(size_t bytes);
void free(void* memory);

}  // namespace bullet
}  // namespace afield
