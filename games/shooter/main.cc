// For a copy of this folder, which builds as a project of its own.
#include "afield/shooter.h"

int main(int argc, char** argv) { return afield::Main(argc, argv, afield::ShooterProgram()); }
