from .answers import Answer as Answer
from .asking import Map as Map
from .learning.training import train_map_parser as train_map_parser
from .page.app import serve_map as serve_map
from .settings import MapTrainSettings as MapTrainSettings
