#include "afield/main.h"

#include "sabre.h"

int main(int argc, char** argv) { return afield::Main(argc, argv, SabreGame()); }
