#include "core/physics/bullet/prelude.h"

#include "afield/math.h"

namespace afield {
inline namespace bullet {

double sin(double radians) { return Sin(radians); }
double cos(double radians) { return Cos(radians); }
double tan(double radians) { return Tan(radians); }
double asin(double x) { return Asin(x); }
double acos(double x) { return Acos(x); }
double atan(double x) { return Atan2(x, 1); }
double atan2(double y, double x) { return Atan2(y, x); }
double exp(double x) { return Exp(x); }
double log(double x) { return Log(x); }
double pow(double base, double exponent) { return Pow(base, exponent); }

void* malloc(size_t bytes) { return ::operator new(bytes); }
void free(void* memory) { ::operator delete(memory); }

}  // namespace bullet
}  // namespace afield
