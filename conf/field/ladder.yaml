name: ladder
