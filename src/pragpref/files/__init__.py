"""Tables, schemas and packaged resources, in and out."""
