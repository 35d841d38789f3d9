#include "afield/main.h"

#include "tag.h"

int main(int argc, char** argv) { return afield::Main(argc, argv, TagGame()); }
