-- Version 1 of the store, as pg_dump --inserts gives it. Every later release must open it, so it never changes.
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
CREATE EXTENSION IF NOT EXISTS vector WITH SCHEMA public;
CREATE TABLE public.retrieval_labels (
    source bigint NOT NULL,
    key text NOT NULL,
    value text NOT NULL
);
CREATE TABLE public.retrieval_passages (
    id bigint NOT NULL,
    source bigint NOT NULL,
    location text NOT NULL,
    text text NOT NULL
);
ALTER TABLE public.retrieval_passages ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.retrieval_passages_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.retrieval_sources (
    id bigint NOT NULL,
    space bigint NOT NULL,
    name text NOT NULL,
    metadata text NOT NULL,
    expires bigint
);
ALTER TABLE public.retrieval_sources ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.retrieval_sources_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.retrieval_spaces (
    id bigint NOT NULL,
    name text NOT NULL,
    embedder text DEFAULT ''::text NOT NULL,
    dimensions integer DEFAULT 0 NOT NULL
);
ALTER TABLE public.retrieval_spaces ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.retrieval_spaces_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.retrieval_vectors (
    passage bigint NOT NULL,
    space bigint NOT NULL,
    source bigint NOT NULL,
    embedding public.vector NOT NULL
);
CREATE TABLE public.retrieval_version (
    version integer
);
CREATE TABLE public.retrieval_words (
    passage bigint NOT NULL,
    words tsvector NOT NULL
);
INSERT INTO public.retrieval_labels VALUES (1, 'tags', 'a');
INSERT INTO public.retrieval_labels VALUES (1, 'tags', 'b');
INSERT INTO public.retrieval_labels VALUES (1, 'year', '2024');
INSERT INTO public.retrieval_labels VALUES (1, 'source_id', 'pets');
INSERT INTO public.retrieval_labels VALUES (2, 'source_id', 'tokyo');
INSERT INTO public.retrieval_labels VALUES (3, 'source_id', 'home_city');
INSERT INTO public.retrieval_labels VALUES (4, 'source_id', 'home_city');
INSERT INTO public.retrieval_labels VALUES (5, 'source_id', 'office_city');
INSERT INTO public.retrieval_labels VALUES (6, 'source_id', 'old_city');
INSERT INTO public.retrieval_passages OVERRIDING SYSTEM VALUE VALUES (1, 1, 'Cats', '# Cats
The cat sleeps.');
INSERT INTO public.retrieval_passages OVERRIDING SYSTEM VALUE VALUES (2, 1, 'Cars', '# Cars
The car is red.');
INSERT INTO public.retrieval_passages OVERRIDING SYSTEM VALUE VALUES (3, 2, '', 'A CAFÉ. 東京は日本の首都です。');
INSERT INTO public.retrieval_passages OVERRIDING SYSTEM VALUE VALUES (4, 3, '', 'Berlin');
INSERT INTO public.retrieval_passages OVERRIDING SYSTEM VALUE VALUES (5, 4, '', 'Lyon');
INSERT INTO public.retrieval_passages OVERRIDING SYSTEM VALUE VALUES (6, 5, '', 'Oslo');
INSERT INTO public.retrieval_passages OVERRIDING SYSTEM VALUE VALUES (7, 6, '', 'Rome');
INSERT INTO public.retrieval_sources OVERRIDING SYSTEM VALUE VALUES (1, 1, 'pets', '{"tags":["a","b"],"year":2024}', NULL);
INSERT INTO public.retrieval_sources OVERRIDING SYSTEM VALUE VALUES (2, 2, 'tokyo', '', NULL);
INSERT INTO public.retrieval_sources OVERRIDING SYSTEM VALUE VALUES (3, 3, 'home_city', '', NULL);
INSERT INTO public.retrieval_sources OVERRIDING SYSTEM VALUE VALUES (4, 4, 'home_city', '', NULL);
INSERT INTO public.retrieval_sources OVERRIDING SYSTEM VALUE VALUES (5, 5, 'office_city', '', 8105470337928);
INSERT INTO public.retrieval_sources OVERRIDING SYSTEM VALUE VALUES (6, 5, 'old_city', '', 1000000000000);
INSERT INTO public.retrieval_spaces OVERRIDING SYSTEM VALUE VALUES (1, 'collection default', 'topics', 4);
INSERT INTO public.retrieval_spaces OVERRIDING SYSTEM VALUE VALUES (2, 'collection plain', '', 0);
INSERT INTO public.retrieval_spaces OVERRIDING SYSTEM VALUE VALUES (3, 'memory "default" ""', '', 0);
INSERT INTO public.retrieval_spaces OVERRIDING SYSTEM VALUE VALUES (4, 'memory "default" "user-\u00e9"', '', 0);
INSERT INTO public.retrieval_spaces OVERRIDING SYSTEM VALUE VALUES (5, 'memory "work" ""', '', 0);
INSERT INTO public.retrieval_vectors VALUES (1, 1, 1, '[0.09950372,0.9950372,0,0]');
INSERT INTO public.retrieval_vectors VALUES (2, 1, 1, '[0.09950372,0,0.9950372,0]');
INSERT INTO public.retrieval_version VALUES (1);
INSERT INTO public.retrieval_words VALUES (1, '''cat'':1,2,4 ''sleep'':5');
INSERT INTO public.retrieval_words VALUES (2, '''car'':1,2,4 ''red'':6');
INSERT INTO public.retrieval_words VALUES (3, '''cafe'':2 ''す'':12 ''で'':11 ''の'':8 ''は'':5 ''京'':4 ''日'':6 ''本'':7 ''東'':3 ''都'':10 ''首'':9');
INSERT INTO public.retrieval_words VALUES (4, '''berlin'':3 ''citi'':2 ''home'':1');
INSERT INTO public.retrieval_words VALUES (5, '''citi'':2 ''home'':1 ''lyon'':3');
INSERT INTO public.retrieval_words VALUES (6, '''citi'':2 ''offic'':1 ''oslo'':3');
INSERT INTO public.retrieval_words VALUES (7, '''citi'':2 ''old'':1 ''rome'':3');
SELECT pg_catalog.setval('public.retrieval_passages_id_seq', 7, true);
SELECT pg_catalog.setval('public.retrieval_sources_id_seq', 6, true);
SELECT pg_catalog.setval('public.retrieval_spaces_id_seq', 6, true);
ALTER TABLE ONLY public.retrieval_labels
    ADD CONSTRAINT retrieval_labels_pkey PRIMARY KEY (source, key, value);
ALTER TABLE ONLY public.retrieval_passages
    ADD CONSTRAINT retrieval_passages_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.retrieval_sources
    ADD CONSTRAINT retrieval_sources_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.retrieval_sources
    ADD CONSTRAINT retrieval_sources_space_name_key UNIQUE (space, name);
ALTER TABLE ONLY public.retrieval_spaces
    ADD CONSTRAINT retrieval_spaces_name_key UNIQUE (name);
ALTER TABLE ONLY public.retrieval_spaces
    ADD CONSTRAINT retrieval_spaces_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.retrieval_vectors
    ADD CONSTRAINT retrieval_vectors_pkey PRIMARY KEY (passage);
ALTER TABLE ONLY public.retrieval_words
    ADD CONSTRAINT retrieval_words_pkey PRIMARY KEY (passage);
CREATE INDEX retrieval_labels_by_value ON public.retrieval_labels USING btree (key, value, source);
CREATE INDEX retrieval_passages_by_source ON public.retrieval_passages USING btree (source);
CREATE INDEX retrieval_sources_by_expiry ON public.retrieval_sources USING btree (expires) WHERE (expires IS NOT NULL);
CREATE INDEX retrieval_vectors_1 ON public.retrieval_vectors USING hnsw (((embedding)::public.halfvec(4)) public.halfvec_ip_ops) WHERE (space = 1);
CREATE INDEX retrieval_vectors_by_source ON public.retrieval_vectors USING btree (source);
CREATE INDEX retrieval_words_by_word ON public.retrieval_words USING gin (words);
ALTER TABLE ONLY public.retrieval_labels
    ADD CONSTRAINT retrieval_labels_source_fkey FOREIGN KEY (source) REFERENCES public.retrieval_sources(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.retrieval_passages
    ADD CONSTRAINT retrieval_passages_source_fkey FOREIGN KEY (source) REFERENCES public.retrieval_sources(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.retrieval_sources
    ADD CONSTRAINT retrieval_sources_space_fkey FOREIGN KEY (space) REFERENCES public.retrieval_spaces(id);
ALTER TABLE ONLY public.retrieval_vectors
    ADD CONSTRAINT retrieval_vectors_passage_fkey FOREIGN KEY (passage) REFERENCES public.retrieval_passages(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.retrieval_words
    ADD CONSTRAINT retrieval_words_passage_fkey FOREIGN KEY (passage) REFERENCES public.retrieval_passages(id) ON DELETE CASCADE;
