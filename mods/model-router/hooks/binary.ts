// `router install` puts the full path of its own copy here.
export const binary = "router"
