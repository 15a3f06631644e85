-- A subscriber's fold: 70% train, 15% validation, 15% test. It rests on the id alone, compared as md5's hex
-- text, so it is the same in every month and engine. Stored models rely on it: it must never change.
{% macro fold(id) -%}
case when md5({{ id }}) < 'b333' then 'train' when md5({{ id }}) < 'd999' then 'validation' else 'test' end
{%- endmacro %}
