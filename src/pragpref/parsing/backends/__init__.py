"""What can read a text: offline readers, and chat models behind one method."""
