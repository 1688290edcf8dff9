"""The files of `data fetch --maps`: NLmaps (CC BY-NC-SA), and two OpenStreetMap extracts (ODbL)."""

NLMAPS_TASKS = 8

_V1 = "mlappe/Softwareprojekt_NLmaps/6fab937d88353fa0d6a6323fb86368e97f04e6ea/data/original_dataset"
_V2 = "zhuang-li/cl_nsp/ceb0c25ac8264613314d25591a472682c3cd0818"
_V2 += "/datasets/nlmap_city/continual_split"
_V1_FILES = {
    "nlmaps.train.en": "f14ecccd5bf29645a50484edcfad2b8ce8d8e68f957a9e361575847d9843b471",
    "nlmaps.train.de": "cf12d81d0f942de0af9816c261baea31d143a05f1493e9e1fa43c325a5071464",
    "nlmaps.train.mrl": "ecb53929f2f1c8e718bec8597eaf08fed48d0d215dadd182e565abee8f5348a4",
    "nlmaps.test.en": "8235bcca689d2ad3869ddb6ab21d1bf39f28b9a9240d9cddfbb3669e8e2e4c28",
    "nlmaps.test.de": "46e20a4819edf7d0ecebad73d12d30221eeb4949f1f98ec79ae0368ace396c1b",
    "nlmaps.test.mrl": "e886e7d0aa5f58170dc95ae39758667016323b6d4983eaae9aa998ab2502352e",
}
_V2_FILES = {
    "task0_train.tsv": "592650883e2ad603276c9caad465d1ca6e5debf67770939f62c75bff420b9c9e",
    "task0_dev.tsv": "32fea263668d8b23976a4f3e1a9f8306538bb67598cedcb2834a04d6a278281f",
    "task1_train.tsv": "616d53f09201d49f88ea60a5dacc055500a72e43e936c6a9c19e4afee71caa64",
    "task1_dev.tsv": "94e70f4abd995953edc5138c58075f7b90cdeb55bc0f562c7d756b797ddb53ae",
    "task2_train.tsv": "2367daf841be810ff1aea2bceca52d219b12d60f24d10172a499adfe29a90c87",
    "task2_dev.tsv": "106ce59393e7ba6650e8f4e17403f269a3977a68c1cf5cd7c8c1afa7822de71f",
    "task3_train.tsv": "42c13b5847dd6f683147bc6982472ec7f45b7ada9842f761c816cb65c43f105e",
    "task3_dev.tsv": "b9bab4f5da49235647bbbc32049cfdf195647ab802d1e54974c18795f71b93c1",
    "task4_train.tsv": "712dd733653e3fc3c9f230086210bfcc67dbb024bf73fa36686da40ec1913925",
    "task4_dev.tsv": "00cd24cfb45b8cff2e36246c3c654c2ba1ff2cdf908c5164a10e8d2a82ae4c61",
    "task5_train.tsv": "804bd408b869951a0d60506c4ae5929f7baf96ebefac52043b97f5d27e60d5ab",
    "task5_dev.tsv": "48e77feb0e2e8738d0014de5c553c71bb13c0307a4c3810b141374272230f1b5",
    "task6_train.tsv": "f818a02703fb5ffdd135cb182fea4e78f9642b3bf9b45d6ebefc487166b6865a",
    "task6_dev.tsv": "54fc57abae71373d0cad06257f085104122e9f5cea1c4e61c1e21bb0ab400159",
    "task7_train.tsv": "7af5ad89c53828534b39d534322ccadd0fd25f048125c42316b4364486b8d507",
    "task7_dev.tsv": "a53f088aeaa6d15d562d9d1b4ea04874c322a8b8ee3539548962e40cecb6007e",
}

# The folder, the path on the host, the SHA-256, and the name to keep it under.
MAP_FILES = (
    *(("nlmaps", f"{_V1}/{name}", sha256, name) for name, sha256 in _V1_FILES.items()),
    *(("nlmaps/v2", f"{_V2}/{name}", sha256, name) for name, sha256 in _V2_FILES.items()),
    (
        "maps",
        "onthegomap/planetiler/8b836847a50f97112f8f170dc149c1317167921a/"
        "planetiler-core/src/test/resources/monaco-latest.osm.pbf",
        "a3fa87c13df03c66107cb314f518672400bb87e539388e390e8aab2c7e88c9be",
        "monaco.osm.pbf",
    ),
    (
        "maps",
        "osm-search/Nominatim/86e7932db2ebcce941a189b942539e76dcd8a148/"
        "test/testdb/apidb-test-data.pbf",
        "0012a795b484bd854e3649c22e5bdd4c64051ee997eb9e69025f311552e219b6",
        "liechtenstein.osm.pbf",
    ),
)
