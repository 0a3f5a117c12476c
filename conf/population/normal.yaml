kind: normal
name: normal
