"""Buffer, URL, text codecs, streams, hashes and more of the built-in library, on short and long inputs."""
