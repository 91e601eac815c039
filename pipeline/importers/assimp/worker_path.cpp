namespace galley::pipeline::assimp {

/// Where the worker program was when this file was compiled.
const char* worker_path_at_build() { return GALLEY_ASSIMP_WORKER; }

}  // namespace galley::pipeline::assimp
