#include <galley/command_line.hpp>

int main(int argc, char** argv) {
    return galley::run_command_line(argc, argv, galley::pipeline::stock_registry());
}
