# Makes PROGRAM look for its libraries in RUNPATH, which may not be longer than the one that it has.
file(RPATH_SET FILE ${PROGRAM} NEW_RPATH ${RUNPATH})
